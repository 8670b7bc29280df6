<View>
  <Labels name="label" toName="text">
    <Label value="PREAMBLE" hint="Preamble" background="#bbbbbb"/>
    <Label value="FAC" hint="Facts" background="#88ccee"/>
    <Label value="RLC" hint="Ruling by a lower court" background="#6699cc"/>
    <Label value="ISSUE" hint="Issue" background="#ddaa33"/>
    <Label value="ARG_PETITIONER" hint="Argument for the petitioner or appellant" background="#44aa99"/>
    <Label value="ARG_RESPONDENT" hint="Argument for the respondent" background="#ee8866"/>
    <Label value="ANALYSIS" hint="Analysis" background="#332288"/>
    <Label value="STA" hint="Statute" background="#999933"/>
    <Label value="PRE_RELIED" hint="Precedent that the court relies on" background="#cc6677"/>
    <Label value="PRE_NOT_RELIED" hint="Precedent that the court does not rely on" background="#aa4499"/>
    <Label value="RATIO" hint="Ratio" background="#882255"/>
    <Label value="RPC" hint="Ruling by the present court" background="#117733"/>
    <Label value="NONE" hint="No role" background="#777777"/>
  </Labels>
  <Text name="text" value="$text"/>
</View>
