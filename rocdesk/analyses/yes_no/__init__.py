"""How good is a yes/no test?"""
