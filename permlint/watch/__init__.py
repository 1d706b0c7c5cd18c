"""`permlint watch`: the hook that shows new findings inside Claude Code."""
