<fmiModelDescription fmiVersion="2.0" modelName="m" guid="t"><CoSimulation modelIdentifier="m"/>
<TypeDefinitions><SimpleType name="E"><Enumeration><Item name="a" value="-1"/></Enumeration></SimpleType></TypeDefinitions>
<ModelVariables>
<ScalarVariable name="r" valueReference="0" causality="output"><Real start="1e3" unit="m"/></ScalarVariable>
<ScalarVariable name="s" valueReference="0" causality="input"><String start="x y"/></ScalarVariable>
<ScalarVariable name="b" valueReference="0" causality="parameter"><Boolean start="true"/></ScalarVariable>
<ScalarVariable name="e" valueReference="1"><Enumeration declaredType="E" start="-1"/></ScalarVariable>
</ModelVariables></fmiModelDescription>
