"""What every other part stands on: arguments, options, rules, topologies and the way in for cells."""
