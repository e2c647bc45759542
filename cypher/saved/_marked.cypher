count(DISTINCT CASE c.status WHEN 'draft' THEN coalesce(c.same_event, c) END) AS drafts,
count(DISTINCT CASE WHEN c.invented THEN coalesce(c.same_event, c) END) AS invented
