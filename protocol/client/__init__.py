"""The other end of the protocols: running somebody's engine as a process and asking it for moves.

`settings.parse_settings` reads `cmd=... proto=... option.X=...`, and `driver.open_driver` makes a driver from them.
An engine never imports this package.
"""
