"""`permlint access`: what runs unasked, in one project or in many."""
