from fieldwright.values import find, parse, settle


def mentions(kind, text, locale=None):
    return find(kind, text, settle(text, locale))


def values(kind, text, locale=None):
    return [mention.value for mention in mentions(kind, text, locale)]


def spans(kind, text, locale=None):
    return [text[mention.start : mention.end] for mention in mentions(kind, text, locale)]


def traits(kind, text, value):
    return next(set(mention.traits) for mention in mentions(kind, text) if mention.value == value)


def parsed(kind, text, locale=None):
    mention = parse(kind, text, settle(text, locale))
    return mention and mention.value
