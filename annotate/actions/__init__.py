"""What people do: one function for each write. A refusal is an `InputError`, worded for the person."""
