(* Compiles a small language to a stack machine and runs it. *)

open Code

let rounds = 30_000
let start, n, total = (0, 1, 2)
let less a b = Op ((fun a b -> Bool.to_int (a < b)), a, b)
let increment slot = Set (slot, Op (( + ), Slot slot, Const 1))

let collatz =
  [ While (less (Slot start) (Const rounds),
      [ increment start;
        Set (n, Slot start);
        While (less (Const 1) (Slot n),
          [ If (Op (( mod ), Slot n, Const 2),
                [ Set (n, Op (( * ), Slot n, Const 3)); increment n ],
                [ Set (n, Op (( / ), Slot n, Const 2)) ]);
            increment total ]) ]) ]

let () =
  let machine = Machine.create ~slots:3 in
  Machine.run machine (compile collatz);
  Printf.printf "%d moves in %d steps\n" (Machine.slot machine total) (Machine.steps machine)
