<fmiModelDescription fmiVersion="3.0" modelName="m" instantiationToken="t">
<CoSimulation modelIdentifier="m" hasEventMode="true"/><DefaultExperiment stepSize="0.1"/>
<TypeDefinitions><EnumerationType name="E"><Item name="a" value="1"/></EnumerationType><Float64Type name="F" unit="m"/></TypeDefinitions>
<ModelVariables>
<UInt64 name="n" valueReference="1" causality="structuralParameter" start="2"/>
<Float32 name="a" valueReference="2" causality="input" start="1 2 3 4"><Dimension valueReference="1"/><Dimension start="2"/><Alias name="b"/></Float32>
<String name="s" valueReference="3" causality="parameter" variability="tunable"><Dimension start="2"/><Start value="x"/></String>
<Binary name="y" valueReference="4" causality="output"><Start value="0aff"/></Binary>
<Enumeration name="e" valueReference="5" declaredType="E" start="1"/>
</ModelVariables></fmiModelDescription>
