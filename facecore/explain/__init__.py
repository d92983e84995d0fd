"""Pictures and worked examples that show what the methods do."""

TAUGHT = "eigenfaces"  # the method that the pages and the report explain
MOST_NEIGHBOURS = 9  # in the table of every setting
