"""rocdesk's own interval methods against their published rivals, on the same simulated studies."""
