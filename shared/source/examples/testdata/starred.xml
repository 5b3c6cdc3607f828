<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel><title>Starred</title>
<item><title>Sleep and Memory in München: a Trial</title><link>https://example.org/sleep_trial</link>
<description>Of 200 adults, 45% slept longer &amp; recalled more (p &lt; 0.05).</description></item>
<item><title>Reproducible C++ builds</title><link>https://doi.org/10.1000/builds</link></item>
</channel></rss>
