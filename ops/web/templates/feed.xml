<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ view.workspace.settings.language }}">
<id>{{ id }}</id>
<title>{{ topic }} · E1</title>
<subtitle>{{ view.workspace.settings.topics[topic].description }}</subtitle>
<updated>{{ updated.isoformat(timespec="seconds") }}</updated>
<author><name>{{ view.workspace.settings.topics[topic].owner }}</name></author>
<generator>e1brief</generator>
<link rel="self" href="{{ base }}{{ routes.feed(topic) }}"/>
<link rel="alternate" type="text/html" href="{{ base }}{{ routes.topic(topic) }}"/>
{% for entry in entries %}
{% set address = base ~ routes.brief(topic, entry.date) %}
<entry>
<id>{{ entry.id }}</id>
<title>{{ entry.title }}</title>
<link rel="alternate" type="text/html" href="{{ address }}"/>
<published>{{ entry.published.isoformat(timespec="seconds") }}</published>
<updated>{{ entry.updated.isoformat(timespec="seconds") }}</updated>
<summary type="text">{{ entry.summary }}</summary>
<content type="html" xml:base="{{ address }}">{{ entry.content }}</content>
</entry>
{% endfor %}
</feed>
