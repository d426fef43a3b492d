// A C# binding for the library that `tilelab export --target c` writes. tilelab.h documents it.
//
// Copy this file among a game's scripts, and the library to where the game looks for native ones.
// It needs no unsafe code and no package.

using System;
using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace Tilelab
{
    public enum Error
    {
        BadArgument = -1, BadLevel = -2, BadGame = -3, IllegalMove = -4,
        GameOver = -5, NoTurn = -6, TooSmall = -7, Undealable = -8,
    }

    public enum Outcome { Playing, Won, OutOfMoves, Stuck, Exploded }
    public enum MoveKind { Pair, Tap, Shuffle }
    public enum Bot { Greedy, Expert }

    /// <summary>A call failed, and changed nothing.</summary>
    public sealed class TilelabException : Exception
    {
        public readonly Error Error;

        internal TilelabException(Error error) : base(Native.Text(Native.tl_error_text(error)))
        {
            Error = error;
        }
    }

    /// <summary>Row 0 is the top. On a link path, -1 and one past the end are the ring.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Cell
    {
        public int Row, Col;

        public Cell(int row, int col) { Row = row; Col = col; }
        public override string ToString() => Row + "," + Col;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Move
    {
        public MoveKind Kind;
        public Cell First, Second;

        /// <summary>A swap or a link.</summary>
        public static Move Pair(Cell first, Cell second) => new Move { First = first, Second = second };
        public static Move Tap(Cell cell) => new Move { Kind = MoveKind.Tap, First = cell };
        public static Move Shuffle => new Move { Kind = MoveKind.Shuffle };
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Status
    {
        public ulong Seed;
        public long Score, Cleared;
        public int Level;
        public Outcome Outcome;
        public int Turns;
        /// <summary>-1 if the level sets none.</summary>
        public int MovesLeft, ShufflesLeft;
        public int MaxCombo;
    }

    /// <summary>What one move did.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Turn
    {
        public long Score, Cleared;
        public int Waves;
        readonly int capped, shuffled;

        public bool Capped => capped != 0;
        public bool Shuffled => shuffled != 0;
    }

    /// <summary>What lies in one cell.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Contents
    {
        readonly IntPtr occupant, floor, cover;
        public int FloorLayers, CoverLayers, Carpet, Timer, Jelly, Locks;

        /// <summary>Spelled as in a level file: "3", "3h", "x2", "." or "#".</summary>
        public string Occupant => Native.Text(occupant);
        public string Floor => Native.Text(floor);
        public string Cover => Native.Text(cover);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Goal
    {
        public long Done, Needed;
        readonly IntPtr name, color, piece;

        public bool Met => Done >= Needed;
        public string Name => Native.Text(name);
        public string Color => Native.Text(color);
        public string Piece => Native.Text(piece);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Level
    {
        readonly IntPtr name, file, family, json;
        /// <summary>Its own, or -1.</summary>
        public long Seed;
        public int Rows, Cols;

        public string Name => Native.Text(name);
        public string File => Native.Text(file);
        /// <summary>"swap", "tap" or "link".</summary>
        public string Family => Native.Text(family);
        /// <summary>Its keys, as in a level file.</summary>
        public string Json => Native.Text(json);

        public static int Count => Native.tl_level_count();

        /// <summary>The place of a level, by its name or by its file's name less the suffix.</summary>
        public static int Find(string name) =>
            Native.Check(Native.tl_find_level(Encoding.UTF8.GetBytes(name + "\0")));

        public static Level At(int place)
        {
            Level level;
            Native.Check(Native.tl_get_level(place, out level));
            return level;
        }
    }

    /// <summary>One thing that happened in a turn. docs/events.md lists the kinds.</summary>
    public sealed class GameEvent
    {
        public readonly string Kind, Name;
        public readonly int Wave;
        public readonly long Amount;
        public readonly Cell[] Cells, Path;
        /// <summary>Where the occupants of Cells move, all at once; or empty.</summary>
        public readonly Cell[] To;
        /// <summary>What Cells now hold; or empty.</summary>
        public readonly string[] Tiles;

        internal GameEvent(Native.Event raw)
        {
            Kind = Native.Text(raw.kind);
            Name = Native.Text(raw.name);
            Wave = raw.wave;
            Amount = raw.amount;
            Cells = Native.Items<Cell>(raw.cells, raw.cellCount);
            To = Native.Items<Cell>(raw.to, raw.cellCount);
            Path = Native.Items<Cell>(raw.path, raw.pathCount);
            Tiles = new string[raw.tiles == IntPtr.Zero ? 0 : raw.cellCount];
            for (int i = 0; i < Tiles.Length; i++)
                Tiles[i] = Native.Text(Marshal.ReadIntPtr(raw.tiles, i * IntPtr.Size));
        }
    }

    /// <summary>One game, for one thread at a time.</summary>
    public sealed class Game : IDisposable
    {
        const int FirstTurns = 16, FirstEventBytes = 1 << 12;
        Block memory;

        public Game(string level, ulong seed) : this(Level.Find(level), seed) { }

        public Game(int level, ulong seed)
        {
            memory = new Block(Native.Check(Native.tl_game_size(level, FirstTurns)));
            int result = Native.tl_start(memory, memory.Size, level, seed);
            if (result < 0) memory.Dispose();
            Native.Check(result);
        }

        public void Dispose() => memory.Dispose();

        public Status Status
        {
            get
            {
                Status status;
                Native.Check(Native.tl_get_status(memory, out status));
                return status;
            }
        }

        /// <summary>The cells, row by row from the top.</summary>
        public Contents[] Board() => List<Contents>(Native.tl_get_board);
        public Goal[] Goals() => List<Goal>(Native.tl_get_goals);
        public Move[] LegalMoves() => List<Move>(Native.tl_legal_moves);

        public Turn Play(Move move)
        {
            Turn turn;
            int result;
            while ((result = Native.tl_play(memory, ref move, out turn)) == (int)Error.TooSmall) Grow();
            Native.Check(result);
            return turn;
        }

        /// <summary>Take back the last turn, chance included.</summary>
        public void Undo() => Native.Check(Native.tl_undo(memory));

        /// <summary>A bot's move, or null if the game is over.</summary>
        public Move? Hint(Bot bot = Bot.Greedy)
        {
            Move move;
            int result = Native.tl_hint(memory, bot, out move);
            if (result == (int)Error.GameOver) return null;
            Native.Check(result);
            return move;
        }

        /// <summary>The events of the last turn.</summary>
        public GameEvent[] Events() => Events(Status.Turns - 1);

        /// <summary>The events of any turn so far, counted from 0.</summary>
        public GameEvent[] Events(int turn)
        {
            var size = (UIntPtr)FirstEventBytes;
            while (true)
                using (var buffer = new Block((long)size))
                {
                    int count = Native.tl_events(memory, turn, buffer, ref size);
                    if (count == (int)Error.TooSmall) continue; // `size` is now the size needed
                    var raw = Native.Items<Native.Event>(buffer.DangerousGetHandle(), Native.Check(count));
                    return Array.ConvertAll(raw, item => new GameEvent(item));
                }
        }

        /// <summary>JSON for `tilelab replay`.</summary>
        public string Record() => Json(Native.tl_record);
        /// <summary>JSON for `tilelab verify`.</summary>
        public string Claim() => Json(Native.tl_claim);

        void Grow()
        {
            Status status = Status;
            var larger = new Block(Native.Check(Native.tl_game_size(status.Level, 2 * status.Turns)));
            Native.Check(Native.tl_copy(larger, larger.Size, memory));
            memory.Dispose();
            memory = larger;
        }

        T[] List<T>(Func<Block, T[], int, int> fill)
        {
            var items = new T[Native.Check(fill(memory, null, 0))];
            Native.Check(fill(memory, items, items.Length));
            return items;
        }

        string Json(Func<Block, byte[], UIntPtr, long> write)
        {
            var bytes = new byte[Native.Check(write(memory, null, UIntPtr.Zero)) + 1];
            Native.Check(write(memory, bytes, (UIntPtr)bytes.Length));
            return Encoding.UTF8.GetString(bytes, 0, bytes.Length - 1);
        }
    }

    /// <summary>Memory that the collector never moves. Its use after Dispose throws.</summary>
    sealed class Block : SafeHandleZeroOrMinusOneIsInvalid
    {
        public readonly UIntPtr Size;

        public Block(long size) : base(true)
        {
            Size = (UIntPtr)size;
            SetHandle(Marshal.AllocHGlobal((IntPtr)size));
        }

        protected override bool ReleaseHandle()
        {
            Marshal.FreeHGlobal(handle);
            return true;
        }
    }

    static class Native
    {
        const string Library = "tilelab";

        [StructLayout(LayoutKind.Sequential)]
        public struct Event
        {
            public long amount;
            public int wave, cellCount, pathCount;
            public IntPtr kind, name, cells, to, tiles, path;
        }

        public static int Check(int result) => (int)Check((long)result);

        public static long Check(long result)
        {
            if (result < 0) throw new TilelabException((Error)result);
            return result;
        }

        public static string Text(IntPtr address) => Marshal.PtrToStringUTF8(address);

        public static T[] Items<T>(IntPtr address, int count)
        {
            var items = new T[address == IntPtr.Zero ? 0 : count];
            for (int i = 0; i < items.Length; i++)
                items[i] = Marshal.PtrToStructure<T>(address + i * Marshal.SizeOf<T>());
            return items;
        }

        [DllImport(Library)] public static extern IntPtr tl_error_text(Error error);
        [DllImport(Library)] public static extern int tl_level_count();
        [DllImport(Library)] public static extern int tl_find_level(byte[] name);
        [DllImport(Library)] public static extern int tl_get_level(int level, out Level info);
        [DllImport(Library)] public static extern long tl_game_size(int level, int turns);
        [DllImport(Library)] public static extern int tl_start(Block game, UIntPtr size, int level, ulong seed);
        [DllImport(Library)] public static extern int tl_copy(Block target, UIntPtr size, Block game);
        [DllImport(Library)] public static extern int tl_get_status(Block game, out Status status);
        [DllImport(Library)] public static extern int tl_get_board(Block game, [Out] Contents[] cells, int capacity);
        [DllImport(Library)] public static extern int tl_get_goals(Block game, [Out] Goal[] goals, int capacity);
        [DllImport(Library)] public static extern int tl_legal_moves(Block game, [Out] Move[] moves, int capacity);
        [DllImport(Library)] public static extern int tl_play(Block game, ref Move move, out Turn turn);
        [DllImport(Library)] public static extern int tl_undo(Block game);
        [DllImport(Library)] public static extern int tl_hint(Block game, Bot bot, out Move move);
        [DllImport(Library)] public static extern int tl_events(Block game, int turn, Block events, ref UIntPtr size);
        [DllImport(Library)] public static extern long tl_record(Block game, [Out] byte[] text, UIntPtr size);
        [DllImport(Library)] public static extern long tl_claim(Block game, [Out] byte[] text, UIntPtr size);
    }
}
