"""`permlint init`: first settings and a config that fit a project."""
