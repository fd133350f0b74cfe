<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="village" tilewidth="16" tileheight="16" tilecount="256" columns="16">
 <image source="../art/village-tiles.png" width="256" height="256"/>
 <tile id="17">
  <animation>
   <frame tileid="17" duration="300"/>
   <frame tileid="33" duration="300"/>
   <frame tileid="49" duration="300"/>
   <frame tileid="65" duration="300"/>
  </animation>
 </tile>
 <tile id="18">
  <animation>
   <frame tileid="18" duration="300"/>
   <frame tileid="34" duration="300"/>
   <frame tileid="50" duration="300"/>
   <frame tileid="66" duration="300"/>
  </animation>
 </tile>
 <tile id="19">
  <animation>
   <frame tileid="19" duration="300"/>
   <frame tileid="35" duration="300"/>
   <frame tileid="51" duration="300"/>
   <frame tileid="67" duration="300"/>
  </animation>
 </tile>
 <tile id="20">
  <animation>
   <frame tileid="20" duration="300"/>
   <frame tileid="36" duration="300"/>
   <frame tileid="52" duration="300"/>
   <frame tileid="68" duration="300"/>
  </animation>
 </tile>
 <tile id="21">
  <animation>
   <frame tileid="21" duration="300"/>
   <frame tileid="37" duration="300"/>
   <frame tileid="53" duration="300"/>
   <frame tileid="69" duration="300"/>
  </animation>
 </tile>
 <tile id="22">
  <animation>
   <frame tileid="22" duration="300"/>
   <frame tileid="38" duration="300"/>
   <frame tileid="54" duration="300"/>
   <frame tileid="70" duration="300"/>
  </animation>
 </tile>
 <tile id="23">
  <animation>
   <frame tileid="23" duration="300"/>
   <frame tileid="39" duration="300"/>
   <frame tileid="55" duration="300"/>
   <frame tileid="71" duration="300"/>
  </animation>
 </tile>
 <tile id="24">
  <animation>
   <frame tileid="24" duration="300"/>
   <frame tileid="40" duration="300"/>
   <frame tileid="56" duration="300"/>
   <frame tileid="72" duration="300"/>
  </animation>
 </tile>
 <tile id="25">
  <animation>
   <frame tileid="25" duration="300"/>
   <frame tileid="41" duration="300"/>
   <frame tileid="57" duration="300"/>
   <frame tileid="73" duration="300"/>
  </animation>
 </tile>
 <tile id="26">
  <animation>
   <frame tileid="26" duration="300"/>
   <frame tileid="42" duration="300"/>
   <frame tileid="58" duration="300"/>
   <frame tileid="74" duration="300"/>
  </animation>
 </tile>
 <tile id="27">
  <animation>
   <frame tileid="27" duration="300"/>
   <frame tileid="43" duration="300"/>
   <frame tileid="59" duration="300"/>
   <frame tileid="75" duration="300"/>
  </animation>
 </tile>
 <tile id="28">
  <animation>
   <frame tileid="28" duration="300"/>
   <frame tileid="44" duration="300"/>
   <frame tileid="60" duration="300"/>
   <frame tileid="76" duration="300"/>
  </animation>
 </tile>
 <tile id="29">
  <animation>
   <frame tileid="29" duration="300"/>
   <frame tileid="45" duration="300"/>
   <frame tileid="61" duration="300"/>
   <frame tileid="77" duration="300"/>
  </animation>
 </tile>
 <tile id="30">
  <animation>
   <frame tileid="30" duration="300"/>
   <frame tileid="46" duration="300"/>
   <frame tileid="62" duration="300"/>
   <frame tileid="78" duration="300"/>
  </animation>
 </tile>
 <tile id="31">
  <animation>
   <frame tileid="31" duration="300"/>
   <frame tileid="47" duration="300"/>
   <frame tileid="63" duration="300"/>
   <frame tileid="79" duration="300"/>
  </animation>
 </tile>
 <tile id="173">
  <animation>
   <frame tileid="173" duration="600"/>
   <frame tileid="174" duration="600"/>
  </animation>
 </tile>
 <tile id="224">
  <animation>
   <frame tileid="224" duration="600"/>
   <frame tileid="225" duration="600"/>
  </animation>
 </tile>
 <tile id="237">
  <animation>
   <frame tileid="237" duration="900"/>
   <frame tileid="238" duration="300"/>
  </animation>
 </tile>
 <tile id="240">
  <animation>
   <frame tileid="240" duration="600"/>
   <frame tileid="241" duration="600"/>
  </animation>
 </tile>
</tileset>
