"""Reading a board from a screenshot. OpenCV is imported only when one is read."""
