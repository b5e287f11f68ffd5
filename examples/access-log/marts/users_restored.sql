-- The versions that have not ended are the master table.
SELECT account, plan, country, changed_at
FROM users_history
WHERE _valid_to IS NULL
