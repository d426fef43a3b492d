"""The edits of the page's Design. Each leaves a valid level, or is declined with a reason."""
