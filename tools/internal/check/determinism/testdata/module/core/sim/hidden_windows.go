package sim // want: cannot be checked
