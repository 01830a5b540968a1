"""What users keep: projects and review decisions."""
