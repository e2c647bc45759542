"""Goes once the command imports from `casegraph.base`."""

from casegraph.base import restore_backup as restore_backup
