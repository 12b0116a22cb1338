"""How accurate is this test? One module for each method."""
