MATCH (model:Model {current: true})
RETURN model.content AS content ORDER BY model.id
