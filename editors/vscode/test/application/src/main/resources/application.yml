depot:
  slots:
    per-day: 12
