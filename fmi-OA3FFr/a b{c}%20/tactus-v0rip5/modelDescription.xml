<fmiModelDescription fmiVersion='3.0' modelName='Toy' guid='toy' instantiationToken='toy'><CoSimulation modelIdentifier='toy'  canHandleVariableCommunicationStepSize='true' hasEventMode='true'/><DefaultExperiment stepSize='0.25'/><TypeDefinitions><EnumerationType name='Gear'><Item name='low' value='1'/><Item name='high' value='5'/></EnumerationType></TypeDefinitions><ModelVariables><Float64 name='time' valueReference='0' causality='independent'></Float64>
<Float64 name='u' valueReference='1' causality='input' start='0'></Float64>
<Float64 name='y' valueReference='2' causality='output' initial='exact' start='0'><Alias name='body.height'/></Float64>
<Float64 name='gain' valueReference='3' causality='parameter' variability='tunable' start='1'></Float64>
<Int32 name='steps' valueReference='4' causality='output'></Int32>
<Float64 name='step.from' valueReference='5' ></Float64>
<Float64 name='der(length[1])' valueReference='6' ></Float64>
<Float64 name='early_at' valueReference='7' causality='parameter' variability='fixed' start='0'></Float64>
<Float64 name='period' valueReference='8' causality='parameter' variability='fixed' start='0'></Float64>
<Int32 name='events' valueReference='9' causality='output'></Int32>
<Float64 name='trouble.at' valueReference='10' causality='parameter' variability='fixed' start='0'></Float64>
<Int32 name='trouble.kind' valueReference='11' causality='parameter' variability='fixed' start='0'></Int32>
<Int32 name='level' valueReference='12' causality='input' start='0'></Int32>
<Int32 name='echo' valueReference='13' causality='output'></Int32>
<UInt64 name='n' valueReference='14' causality='structuralParameter' start='2'></UInt64>
<Float64 name='vector' valueReference='15' causality='input' start='1 2'><Dimension valueReference='14'/></Float64>
<Float64 name='doubled' valueReference='16' causality='output'><Dimension valueReference='14'/></Float64>
<String name='resources' valueReference='17' ></String>
<String name='note' valueReference='18' ></String>
<Float32 name='f32_in' valueReference='100' causality='input' variability='discrete' start='0.5'></Float32>
<Float32 name='f32_out' valueReference='101' causality='output' variability='discrete'></Float32>
<Float64 name='f64_in' valueReference='102' causality='input' variability='discrete' start='-INF'></Float64>
<Float64 name='f64_out' valueReference='103' causality='output' variability='discrete'></Float64>
<Int8 name='i8_in' valueReference='104' causality='input' variability='discrete' start='-1'></Int8>
<Int8 name='i8_out' valueReference='105' causality='output' variability='discrete'></Int8>
<UInt8 name='u8_in' valueReference='106' causality='input' variability='discrete' start='1'></UInt8>
<UInt8 name='u8_out' valueReference='107' causality='output' variability='discrete'></UInt8>
<Int16 name='i16_in' valueReference='108' causality='input' variability='discrete' start='-2'></Int16>
<Int16 name='i16_out' valueReference='109' causality='output' variability='discrete'></Int16>
<UInt16 name='u16_in' valueReference='110' causality='input' variability='discrete' start='2'></UInt16>
<UInt16 name='u16_out' valueReference='111' causality='output' variability='discrete'></UInt16>
<Int32 name='i32_in' valueReference='112' causality='input' variability='discrete' start='-3'></Int32>
<Int32 name='i32_out' valueReference='113' causality='output' variability='discrete'></Int32>
<UInt32 name='u32_in' valueReference='114' causality='input' variability='discrete' start='3'></UInt32>
<UInt32 name='u32_out' valueReference='115' causality='output' variability='discrete'></UInt32>
<Int64 name='i64_in' valueReference='116' causality='input' variability='discrete' start='-4'></Int64>
<Int64 name='i64_out' valueReference='117' causality='output' variability='discrete'></Int64>
<UInt64 name='u64_in' valueReference='118' causality='input' variability='discrete' start='4'></UInt64>
<UInt64 name='u64_out' valueReference='119' causality='output' variability='discrete'></UInt64>
<Boolean name='bool_in' valueReference='120' causality='input' variability='discrete' start='false'></Boolean>
<Boolean name='bool_out' valueReference='121' causality='output' variability='discrete'></Boolean>
<String name='text_in' valueReference='122' causality='input' variability='discrete' start='a b'></String>
<String name='text_out' valueReference='123' causality='output' variability='discrete'></String>
<Binary name='blob_in' valueReference='124' causality='input' variability='discrete'><Start value='00ff'/></Binary>
<Binary name='blob_out' valueReference='125' causality='output' variability='discrete'></Binary>
<Enumeration name='gear_in' valueReference='126' causality='input' variability='discrete' start='1' declaredType='Gear'></Enumeration>
<Enumeration name='gear_out' valueReference='127' causality='output' variability='discrete' declaredType='Gear'></Enumeration>
</ModelVariables></fmiModelDescription>