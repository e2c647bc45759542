MATCH (model:Model {current: true}) WHERE model.content IS :: STRING NOT NULL AND model.scope IS NOT NULL
RETURN model.content AS content ORDER BY model.id
