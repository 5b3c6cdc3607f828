<articles schema-version="140">
<article>
  <title><![CDATA[Sleep and Memory in München: a Trial]]></title>
  <content><![CDATA[<p>Of 200 adults, 45% slept longer &amp; recalled more (p &lt; 0.05).</p>]]></content>
  <marked>1</marked>
  <link><![CDATA[https://example.org/sleep_trial]]></link>
</article>
<article><title>Only archived</title><marked>0</marked></article>
<article><title>Reproducible C++ builds</title><marked>1</marked><link>https://doi.org/10.1000/builds</link></article>
</articles>
