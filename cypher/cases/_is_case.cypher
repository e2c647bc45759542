// Not a user's own node that merely has the label Case.
(c:Accident|Typhoon OR toLower(coalesce(toStringOrNull(c.kind), '')) IN ['accident', 'typhoon'])
