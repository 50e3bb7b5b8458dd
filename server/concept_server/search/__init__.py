"""A pure function of a request and a snapshot. It queues nothing and writes nothing."""
