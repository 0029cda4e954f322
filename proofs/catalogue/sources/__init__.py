"""The declarations, by source. Each module has its `STATEMENTS`."""
