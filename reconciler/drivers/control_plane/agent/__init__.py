"""The node's side of the driver: it reports what runs, and carries out the approved operation.

Every step makes sure of something, and does nothing if that holds already. So any step can be
repeated, and a cluster that is as Git describes it is taken over without a restart.
"""
