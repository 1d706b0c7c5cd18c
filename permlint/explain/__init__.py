"""Why a call is decided as it is, and which rules are in force."""
