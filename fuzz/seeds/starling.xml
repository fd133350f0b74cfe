<TextureAtlas imagePath="art/actors.png" width="48" height="40">
  <SubTexture name="walk0000" x="12" y="20" width="18" height="10" rotated="true" frameX="-1" frameY="-2" frameWidth="12" frameHeight="20"/>
  <SubTexture name="walk0001" x="0" y="0" width="12" height="20" flipX="true" flipY="false" pivotX="6" pivotY="20"/>
  <SubTexture name="hit20000.png" x="0" y="0" width="0" height="0"/>
</TextureAtlas>
