extends AboardCharacter

var health = 100
