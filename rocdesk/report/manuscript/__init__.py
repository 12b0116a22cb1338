"""The short paper of a whole study, and its supplement."""
