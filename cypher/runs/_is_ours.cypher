// Not a user's own node that merely has the label Run.
(run.job IN ['retrieve', 'link'] AND run.options IS NOT NULL AND run.at IS :: ZONED DATETIME NOT NULL)
