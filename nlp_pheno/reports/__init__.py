"""What people read: audit trails, the study report and exports."""
