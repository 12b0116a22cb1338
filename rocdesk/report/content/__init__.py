"""What a report says, and in what order, as parts that any format can write."""
