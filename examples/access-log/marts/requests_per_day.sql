SELECT time::date AS day,
       status,
       count(*) AS requests,
       coalesce(sum(bytes), 0) AS bytes
FROM requests
GROUP BY 1, 2
