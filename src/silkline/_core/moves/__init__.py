"""One file for each way of moving."""
