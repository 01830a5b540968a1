"""What any long computation needs: stages, caches, jobs, limits, threads and progress."""
