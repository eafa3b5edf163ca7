"""Tells GitHub, GitLab, Gitea or Forgejo what a check found."""
