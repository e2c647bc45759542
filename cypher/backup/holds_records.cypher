RETURN EXISTS { (:Case|Scenario|Object|Attribute|Source|Version|Removed|Run|Model) } AS holds
