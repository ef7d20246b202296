type t = { stack : int Stack.t; slots : int array; mutable pc : int; mutable steps : int }

let create ~slots = { stack = Stack.create (); slots = Array.make slots 0; pc = 0; steps = 0 }
let slot t i = t.slots.(i)
let steps t = t.steps

let execute t = function
  | Code.Push n -> Stack.push n t.stack
  | Load i -> Stack.push t.slots.(i) t.stack
  | Store i -> t.slots.(i) <- Stack.pop t.stack
  | Apply f ->
    let b = Stack.pop t.stack in
    let a = Stack.pop t.stack in
    Stack.push (f a b) t.stack
  | Jump offset -> t.pc <- t.pc + offset
  | Jump_if_zero offset -> if Stack.pop t.stack = 0 then t.pc <- t.pc + offset

let run t code =
  while t.pc < Array.length code do
    let instruction = code.(t.pc) in
    t.pc <- t.pc + 1;
    t.steps <- t.steps + 1;
    execute t instruction
  done
