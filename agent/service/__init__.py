"""What newsieve can do for a user. The command line, the web pages and the APIs all call these modules."""
