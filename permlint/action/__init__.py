"""The GitHub Action, which `action.yml` runs as `python -I -m permlint.action`."""
