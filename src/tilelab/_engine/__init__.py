"""What each family provides to the layers above, and the values that pass between them."""
