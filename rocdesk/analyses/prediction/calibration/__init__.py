"""Whether predicted risks agree with what happened."""
