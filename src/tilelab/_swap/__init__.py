"""The swap family: match-3 on bit planes. docs/rules.md states what these kernels do."""
