<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="lag" instantiationToken="lag"
                     description="A first-order lag">
  <CoSimulation modelIdentifier="lag" canHandleVariableCommunicationStepSize="true"/>
  <DefaultExperiment stepSize="0.001"/>
  <ModelVariables>
    <Float64 name="u" valueReference="0" causality="input" start="0"/>
    <Float64 name="v" valueReference="1" causality="input" start="1"/>
    <Float64 name="x" valueReference="2" causality="output"/>
    <Float64 name="y" valueReference="3" causality="output"/>
    <Float64 name="work" valueReference="4" causality="parameter" variability="fixed" start="0"
             description="Dependent multiplications in each step"/>
    <Float64 name="time" valueReference="5" causality="independent"/>
  </ModelVariables>
  <ModelStructure>
    <Output valueReference="2"/>
    <Output valueReference="3"/>
    <InitialUnknown valueReference="2"/>
    <InitialUnknown valueReference="3"/>
  </ModelStructure>
</fmiModelDescription>
